# A GitHub Actions matrix, for a private repository that holds course.toml, download.zip and
# bin/phasebook (built for x86-64 Linux).
name: grade
on:
  workflow_dispatch:
    inputs:
      assignment: { required: true }

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      # Status 1 may only mean that a student awaits a decision. If it means more, `merge` fails.
      - run: >
          bin/phasebook grade download.zip --course course.toml --assignment "$ASSIGNMENT"
          --shard ${{ matrix.shard }}/4 --out shard || test $? = 1
        env:
          ASSIGNMENT: ${{ inputs.assignment }}
      - uses: actions/upload-artifact@v4
        with: { name: "shard-${{ matrix.shard }}", path: shard }

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { path: shards }
      - run: bin/phasebook merge shards/* --out marks
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: marks, path: marks }
