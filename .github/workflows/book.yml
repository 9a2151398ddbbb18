name: book
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency: book-${{ github.ref }}

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      CTRVIZ_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/run  # with no GPU here, it takes PyTorch's CPU build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: _build/html/downloads/*.ipynb

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
      - name: Push the notebooks to the branch that the Colab buttons open
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          git init --initial-branch notebooks
          git add -- *.ipynb
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "Publish the notebooks"
          git push --force "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" notebooks
      - id: pages
        uses: actions/deploy-pages@v5
