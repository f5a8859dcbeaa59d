# Fails when a playbook has an error, its snapshot is out of date, or bots' play is outside its
# expect.toml. The summary of a pull request's run shows what it changes, and what that does to play.
#
# Setpiece is built from source. Under Settings > Secrets and variables > Actions > Variables, set
#   SETPIECE_GIT  the address of a git repository that holds Setpiece 0.1.0
#   SETPIECE_REV  optional: the tag or commit to take, if it is not the default branch's newest
name: Playbook

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  PLAYBOOK: "./target/x/k"
  SETPIECE_VERSION: "0.1.0"
  SETPIECE_GIT: ${{ vars.SETPIECE_GIT }}
  SETPIECE_REV: ${{ vars.SETPIECE_REV }}

jobs:
  playbook:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - name: Fetch this revision and its base
        uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false

      - name: Restore Setpiece
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/setpiece
          key: setpiece-${{ env.SETPIECE_VERSION }}-${{ env.SETPIECE_GIT }}-${{ env.SETPIECE_REV }}

      - name: Install Setpiece
        id: install
        if: steps.restore.outputs.cache-hit != 'true'
        run: |
          if [ -z "$SETPIECE_GIT" ]; then
            echo "::error::Set the repository variable SETPIECE_GIT to a git repository that holds Setpiece $SETPIECE_VERSION."
            exit 1
          fi
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 install --locked --git "$SETPIECE_GIT" ${SETPIECE_REV:+--rev "$SETPIECE_REV"} \
            --version "=$SETPIECE_VERSION" setpiece

      # Saved now, so that a check that fails does not cost the next run another build.
      - name: Keep Setpiece
        if: steps.install.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/setpiece
          key: ${{ steps.restore.outputs.cache-primary-key }}

      - name: Check the playbook and its snapshot
        id: check
        run: setpiece check "$PLAYBOOK" --locked --format github

      - name: Show what changed
        if: ${{ !cancelled() && steps.check.outcome != 'skipped' && github.event_name == 'pull_request' }}
        # The base may not compile, and the request that mends it must still be able to pass.
        continue-on-error: true
        shell: bash
        run: setpiece diff "HEAD^:$PLAYBOOK" "$PLAYBOOK" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Play the change
        if: github.event_name == 'pull_request'
        shell: bash
        run: |
          # With no base that compiles, the playbook is only held to its own expectations.
          base="HEAD^:$PLAYBOOK"
          setpiece export "$base" --to json >/dev/null 2>&1 || base=$PLAYBOOK
          setpiece lab "$base" "$PLAYBOOK" --markdown "$GITHUB_STEP_SUMMARY"
