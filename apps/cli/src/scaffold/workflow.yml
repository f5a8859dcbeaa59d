# Fails when any playbook in this repository has an error, its snapshot is out of date, or a change
# takes bots' play outside its expect.toml. The summary of a pull request's run shows what it
# changes, and what that does to play.
#
# Under Settings > Secrets and variables > Actions > Variables, set
#   SETPIECE_GIT  the address of a git repository that holds Setpiece @VERSION@. Its released binary
#                 is used, and Setpiece is built from source if there is none
#   SETPIECE_REV  optional: a tag or commit to build in place of the release
name: Playbook

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  SETPIECE_VERSION: "@VERSION@"
  SETPIECE_GIT: ${{ vars.SETPIECE_GIT }}
  SETPIECE_REV: ${{ vars.SETPIECE_REV }}

defaults:
  run:
    shell: bash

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
        uses: actions/cache/restore@v5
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
          tag=v$SETPIECE_VERSION
          repository=${SETPIECE_GIT%/}
          release=${repository%.git}/releases/download/$tag
          name=setpiece-$tag-$(uname -m)-unknown-linux-gnu
          cd "$RUNNER_TEMP"
          fetch() { curl --fail --silent --show-error --location --retry 3 --output "$1" --url "$release/$1"; }
          # A private repository may answer with a sign-in page, which is no archive.
          if [ "${SETPIECE_REV:-$tag}" = "$tag" ] && fetch "$name.tar.gz" && gzip -t "$name.tar.gz"; then
            if ! { fetch SHA256SUMS && sha256sum "$name.tar.gz" | grep -qxFf - SHA256SUMS; }; then
              echo "::error::The release's SHA256SUMS does not have the sum of the $name.tar.gz that was downloaded."
              exit 1
            fi
            tar -xzf "$name.tar.gz" "$name/setpiece"
            install -D "$name/setpiece" ~/.cargo/bin/setpiece
            exit
          fi
          echo "Building Setpiece from source, which takes several minutes."
          rustup toolchain install @RUST@ --profile minimal
          cargo +@RUST@ install --locked --git "$SETPIECE_GIT" ${SETPIECE_REV:+--rev "$SETPIECE_REV"} \
            --version "=$SETPIECE_VERSION" setpiece

      # Saved now, so that a check that fails does not cost the next run another install.
      - name: Keep Setpiece
        if: steps.install.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: ~/.cargo/bin/setpiece
          key: ${{ steps.restore.outputs.cache-primary-key }}

      # To leave a folder out, add a pathspec such as ':!tests' to this search.
      - name: Find the playbooks
        id: find
        run: |
          git ls-files -z -- ':(glob,icase)**/'{playbook.snap,variant.toml,balance.toml} |
            while IFS= read -r -d '' file; do
              folder=./${file%"${file##*/}"}
              # Other tools have files of these names.
              if [ -f "$folder/playbook.snap" ] || [ -d "$folder/movesets" ] || grep -qw extends "./$file"; then
                printf '%s\0' "$folder"
              fi
            done | sort -zu >"$RUNNER_TEMP/playbooks"
          if [ ! -s "$RUNNER_TEMP/playbooks" ]; then
            echo "::error::This repository has no playbook."
            exit 1
          fi

      - name: Check each playbook and its snapshot
        run: xargs -0 -n 1 setpiece check --locked --format github <"$RUNNER_TEMP/playbooks"

      - name: Show what changed
        if: ${{ !cancelled() && steps.find.outcome == 'success' && github.event_name == 'pull_request' }}
        run: |
          while IFS= read -r -d '' playbook; do
            printf "\n# \`%s\`\n\n" "${playbook//[\`$'\r\n']/}"
            # The base may not compile, and the request that mends it must still be able to pass.
            setpiece diff "HEAD^:$playbook" "$playbook" --format markdown || true
          done <"$RUNNER_TEMP/playbooks" | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Play the change
        if: github.event_name == 'pull_request'
        run: |
          status=0
          while IFS= read -r -d '' playbook; do
            base="HEAD^:$playbook"
            setpiece diff "$base" "$playbook" --exit-code >/dev/null 2>&1 && continue
            # With no base that compiles, the playbook is only held to its own expectations.
            setpiece export "$base" --to json >/dev/null 2>&1 || base=$playbook
            printf "\n# \`%s\`\n\n" "${playbook//[\`$'\r\n']/}" >>"$GITHUB_STEP_SUMMARY"
            : >"$RUNNER_TEMP/lab.md"
            setpiece lab "$base" "$playbook" --markdown "$RUNNER_TEMP/lab.md" </dev/null || status=1
            cat "$RUNNER_TEMP/lab.md" >>"$GITHUB_STEP_SUMMARY"
          done <"$RUNNER_TEMP/playbooks"
          exit "$status"
