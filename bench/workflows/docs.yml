name: <name> documentation

on:
  push:
    branches: [main]
    paths: ['<name>/docs/**']
  pull_request:
    paths: ['<name>/docs/**']

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.13'
          cache: pip
      - run: pip install --requirement <name>/docs/requirements.txt
      - run: mkdocs build --strict --config-file <name>/mkdocs.yml
      - uses: actions/upload-pages-artifact@v3
        with:
          path: <name>/site

  publish:
    needs: build
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
