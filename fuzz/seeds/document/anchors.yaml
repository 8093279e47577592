---
a: &x { p: 1.10, q: !!str 0x1f }
b:
  <<: [*x]
  c: |
    text
---
- "\u00e9"
- 'it''s'
