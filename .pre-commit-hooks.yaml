- id: proofcheck
  name: proofcheck
  description: Check each displayed step of the proofs in the documents that changed.
  entry: proofcheck check --quiet
  language: python
  files: \.(tex|md|qmd|ipynb)$
  require_serial: true
- id: proofcheck-review
  name: proofcheck review
  description: Look for slips in the documents that changed, with no directives.
  entry: proofcheck review
  language: python
  files: \.(tex|md|qmd|ipynb)$
  require_serial: true
