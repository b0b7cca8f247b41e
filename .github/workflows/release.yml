# A tag such as v1.2.3 builds, tests and publishes every package. Each needs this workflow as its trusted publisher.
name: Release
on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 20 }
      - run: test "v$(node -p 'require("./package.json").version')" = "$GITHUB_REF_NAME"
      - run: npm test -- --all

  build:
    strategy:
      matrix:
        include:
          # The older the system, the more systems its addon loads on.
          - { platform: linux-x64-gnu, runner: ubuntu-latest, image: 'rust:1-bullseye' }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: 'rust:1-bullseye' }
          - { platform: linux-x64-musl, runner: ubuntu-latest, image: 'rust:1-alpine' }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: 'rust:1-alpine' }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-latest }
          - { platform: win32-x64-msvc, runner: windows-latest }
          - { platform: win32-arm64-msvc, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    env:
      BUILD: npm ci && node scripts/release.mjs release && node scripts/try-release.mjs release
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - if: ${{ !matrix.image }}
        run: rustup update stable && sh -c "$BUILD"
      - if: ${{ matrix.image }}
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          docker run --rm -v "$PWD:/source" -v "$(dirname "$(dirname "$(command -v node)")"):/node" -w /source \
            -e BUILD -e GITHUB_SERVER_URL -e GITHUB_REPOSITORY -e RUSTFLAGS=-Ctarget-feature=-crt-static "$IMAGE" \
            sh -c 'if command -v apk; then apk add build-base git nodejs npm; else PATH="/node/bin:$PATH"; fi && sh -c "$BUILD"'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: release

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - uses: actions/download-artifact@v8
        with: { path: built }
      # The main package goes last, so that nobody can install it before its addon is there.
      - run: |
          mkdir release
          cp built/*/truegreen-[a-z]*.tgz built/linux-x64-gnu/truegreen-[0-9]*.tgz release
          cd release
          sha256sum -- *.tgz > SHA256SUMS
          for package in truegreen-[a-z]*.tgz truegreen-[0-9]*.tgz; do npm publish "./$package" --provenance --access public; done
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
