# clvet as a gate in GitHub Actions: four shards on runners with the same GPU, joined into one results file.
# Copy it to .github/workflows/, and set the two variables and the runners' labels. clvet must be on their PATH.

name: clvet
on: [push]

env:
  DEVICE: NVIDIA # part of a name that `clvet devices` shows
  BASELINE: baseline.csv # made by `clvet run --device ... --baseline baseline.csv --update-baseline`, and committed

jobs:
  shard:
    runs-on: [self-hosted, gpu]
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: >-
          clvet run --device "$DEVICE" --shard ${{ matrix.shard }}/${{ strategy.job-total }} --baseline "$BASELINE"
          --output shard-${{ matrix.shard }}.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    if: always()
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards-${{ github.run_id }}
      - run: clvet merge shards-${{ github.run_id }}/*.json --output results.json --junit junit.xml --gate
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: |
            results.json
            junit.xml
