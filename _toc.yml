format: jb-book
root: book/index
parts:
  - caption: Play
    chapters:
      - file: book/playground
  - caption: Foundations
    chapters:
      - file: lessons/01_history
      - file: lessons/02_clicks
      - file: lessons/03_crosses
  - caption: Learned pairs
    chapters:
      - file: lessons/04_fm
      - file: lessons/05_deep
      - file: lessons/06_wide_deep
      - file: lessons/07_deepfm
  - caption: Higher orders
    chapters:
      - file: lessons/08_dcn
      - file: lessons/09_cin
      - file: lessons/10_xdeepfm
      - file: lessons/11_cin_cost
      - file: lessons/12_which_wins
  - caption: Distances
    chapters:
      - file: lessons/13_distances
      - file: lessons/14_ddfl
      - file: lessons/15_judging
  - caption: Practice
    chapters:
      - file: lessons/16_your_data
  - caption: Reference
    chapters:
      - file: book/reference/teaching
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/claims
      - file: book/reference/api
      - file: book/reference/cli
      - file: book/reference/files
      - file: book/reference/data
      - file: book/reference/ddfl
      - file: book/reference/benchmarks
      - file: book/reference/contributing
