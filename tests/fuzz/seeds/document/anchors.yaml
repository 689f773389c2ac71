base: &base {a: 010, b: yes, c: [1.5e3, ~, "\u00e9"]}
more:
  <<: [*base, {d: !!str 1}]
  text: |
    two
    lines
---
- 'x'
