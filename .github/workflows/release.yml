# Pushing a tag such as v0.2.0 publishes `setpiece`, `setpiece-play` and the VS Code extension,
# with checksums.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # In an older system, because a binary needs the C library that it was built with, or a later one.
          - { runner: ubuntu-24.04, container: "buildpack-deps:jammy", target: x86_64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
      NAME: setpiece-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install rustup
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"

      - name: Build both programs
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
          mkdir "$NAME"
          for package in setpiece setpiece-play; do
            cargo build --locked --release --target "$TARGET" -p "$package"
            [[ $RUNNER_OS == Windows ]] && package+=.exe
            cp "target/$TARGET/release/$package" "$NAME"
          done
          cp README.md LICENSE-APACHE LICENSE-MIT "$NAME"

      - name: Try them
        run: |
          for program in setpiece setpiece-play; do
            if [[ $("$NAME/$program" --version) != "$program ${GITHUB_REF_NAME#v}" ]]; then
              echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml."
              exit 1
            fi
          done
          # The snapshot was measured on Linux, so this also shows that moves play alike here.
          "$NAME/setpiece" check playbook/football --deny-warnings --locked
          "$NAME/setpiece" demo builtin

      - name: Pack them
        run: |
          mkdir dist
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  extension:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Package the VS Code extension
        working-directory: editors/vscode
        run: |
          if [[ $(node -p 'require("./package.json").version') != "${GITHUB_REF_NAME#v}" ]]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in editors/vscode/package.json."
            exit 1
          fi
          npm ci --ignore-scripts --no-audit --no-fund
          npm run package -- --out "setpiece-$GITHUB_REF_NAME.vsix"

      - uses: actions/upload-artifact@v6
        with:
          name: vscode
          path: editors/vscode/*.vsix
          if-no-files-found: error

  publish:
    needs: [build, extension]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true

      - name: Publish them with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum setpiece-* > SHA256SUMS
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME == *-* ]] && flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" setpiece-* SHA256SUMS
