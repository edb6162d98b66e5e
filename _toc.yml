format: jb-book
root: index
parts:
  - caption: Seeing structure
    numbered: 2
    chapters:
      - file: chapters/01-multivariate-data
      - file: chapters/02-k-means
      - file: chapters/03-hierarchical-clustering
  - caption: One table
    numbered: 2
    chapters:
      - file: chapters/04-pca-by-hand
      - file: chapters/05-pca-in-practice
      - file: chapters/06-factor-analysis
      - file: chapters/07-how-many-factors
      - file: chapters/08-correspondence-analysis
      - file: chapters/09-multiple-correspondence-analysis
  - caption: Two and three tables
    numbered: 2
    chapters:
      - file: chapters/10-redundancy-analysis
      - file: chapters/11-canonical-correspondence-analysis
      - file: chapters/12-co-inertia
      - file: chapters/13-rlq
  - caption: When data misbehave
    numbered: 2
    chapters:
      - file: chapters/14-multicollinearity
      - file: chapters/15-living-with-collinearity
      - file: chapters/16-kernel-density
      - file: chapters/17-outliers
      - file: chapters/18-removing-outliers
  - caption: Distances and designs
    numbered: 2
    chapters:
      - file: chapters/19-maps-from-distances
      - file: chapters/20-do-the-groups-differ
      - file: chapters/21-what-may-be-shuffled
  - caption: Groups and scales
    numbered: 2
    chapters:
      - file: chapters/22-known-groups
      - file: chapters/23-mixtures
      - file: chapters/24-scales
      - file: chapters/25-model-fit
  - caption: Case studies
    chapters:
      - file: chapters/case-self-control
      - file: chapters/case-oak-woodlands
      - file: chapters/case-cortical-thickness
  - caption: Appendices
    chapters:
      - file: chapters/appendix-which-method
      - file: chapters/appendix-your-own-data
      - file: chapters/appendix-linear-algebra
      - file: chapters/appendix-from-r
      - file: chapters/appendix-data
      - file: chapters/appendix-helpers
      - file: chapters/appendix-glossary
      - file: chapters/appendix-bibliography
