# clvet as a gate in GitHub Actions: four shards on runners with the same GPU, joined into one results file.
# Copy it to .github/workflows/, and set the runners' labels, the device and the baseline. clvet must be on PATH.

name: clvet
on: [push]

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
          clvet run --device NVIDIA --shard ${{ matrix.shard }}/${{ strategy.job-total }} --baseline baseline.csv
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
