apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: notes }
spec:
  schema:
    kind: Notes
    spec: { size: 'integer | default=2 minimum=1', tags: 'map[string][]string', tone: 'string | enum="a,b" description="x | y"' }
    status: { name: "${page.metadata.name}" }
  resources:
    - id: page
      includeWhen: ["${schema.spec.size > 1}"]
      template: { apiVersion: v1, kind: ConfigMap, metadata: { name: "${schema.metadata.name}-${'}'}" } }
