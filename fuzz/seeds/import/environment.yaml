name: Notes
version: "1.2"
summary: Notes for a team
runner: ARM
templatePath: template.jsonc
parameters:
  - { id: b, name: Size, description: How many, type: integer, default: 2, allowed: [1, 2], readOnly: true }
  - { id: c, type: string, required: true }
