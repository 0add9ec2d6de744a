- id: bayesteps-check
  name: bayesteps check
  description: Find the mistakes in displayed formulas
  entry: bayesteps check
  language: python
  files: (?i)\.(md|qmd|rmd|tex|ipynb)$
  require_serial: true
