# A tag such as v0.2.0 pushes the image to the repository's own packages, and drafts a release with the binaries, the
# chart and their checksums.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    # Naming the shell makes a pipeline fail when any of its commands does.
    shell: bash

env:
  REGISTRY: ghcr.io

jobs:
  checks:
    uses: ./.github/workflows/ci.yaml

  names:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      image: ${{ steps.names.outputs.image }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the crate, the manifests and the changelog have the tag's version
        run: |
          version=${GITHUB_REF_NAME#v}
          has_line() { grep -qFx -- "$2" <(sed 's/^ *//' "$1") || { echo "$1 lacks the line: $2" >&2; exit 1; }; }
          has_line Cargo.toml "version = \"$version\""
          has_line manifests/chart/Chart.yaml "version: $version"
          has_line manifests/chart/Chart.yaml "appVersion: $version"
          has_line manifests/kustomize/deployment.yaml "image: dragoman:$version"
          has_line CHANGELOG.md "## $version"
      - id: names
        name: Name the version and the image
        # An image's name must be in lower case.
        run: |
          echo "version=${GITHUB_REF_NAME#v}" >>"$GITHUB_OUTPUT"
          echo "image=$REGISTRY/${GITHUB_REPOSITORY,,}" >>"$GITHUB_OUTPUT"

  build:
    needs: [checks, names]
    strategy:
      matrix:
        # Each architecture has a runner of its own, since an optimized build under emulation is very slow.
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    permissions:
      contents: read
      packages: write
    env:
      IMAGE: ${{ needs.names.outputs.image }}:${{ needs.names.outputs.version }}-${{ matrix.arch }}
      ARCHIVE: dragoman-${{ needs.names.outputs.version }}-linux-${{ matrix.arch }}.tar.gz
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the image, and check that it starts
        run: |
          docker build --tag "$IMAGE" --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
          docker run --rm "$IMAGE" kinds
      - name: Pack the image's static binary
        run: |
          docker cp "$(docker create "$IMAGE"):/usr/local/bin/dragoman" dragoman
          tar -czf "$ARCHIVE" dragoman LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.arch }}
          path: ${{ env.ARCHIVE }}
          if-no-files-found: error
      - name: Push the image
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$IMAGE"

  publish:
    needs: [names, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      IMAGE: ${{ needs.names.outputs.image }}
      VERSION: ${{ needs.names.outputs.version }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: binary-*
          path: dist
          merge-multiple: true
      - uses: azure/setup-helm@v4
      - name: Package the chart, with this image as its default
        run: |
          sed -i -e "s|^  registry: \"\"$|  registry: ${IMAGE%/*}|" \
            -e "s|^  repository: dragoman$|  repository: ${IMAGE##*/}|" manifests/chart/values.yaml
          helm package manifests/chart --destination dist
          helm template "dist/dragoman-$VERSION.tgz" | grep -F "$IMAGE:$VERSION"
      - name: Write the checksums
        working-directory: dist
        run: sha256sum -- *.tar.gz *.tgz >SHA256SUMS
      - name: Join the two images under one tag
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx imagetools create --tag "$IMAGE:$VERSION" "$IMAGE:$VERSION-amd64" "$IMAGE:$VERSION-arm64"
      - name: Draft the release, with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk -v heading="## $VERSION" '/^## / { wanted = ($0 == heading); next } wanted' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "$VERSION" --notes-file notes.md
