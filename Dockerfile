ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
# The binary is static, so any base will do.
ARG RUNTIME_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
# Naming the target keeps the flag away from procedural macros, which cannot be static.
RUN target=$(rustc --print host-tuple) \
    && RUSTFLAGS="-C target-feature=+crt-static" cargo build --profile dist --locked --bin dragoman --target "$target" \
    && mkdir -p /out/home \
    && cp "target/$target/dist/dragoman" /out/

FROM ${RUNTIME_IMAGE}
COPY --from=build /out/dragoman /usr/local/bin/dragoman
# Without --cert-dir, development certificates are made here.
COPY --from=build --chown=65532:65532 /out/home /home/dragoman
WORKDIR /home/dragoman
USER 65532:65532
ENV PATH=/usr/local/bin DRAGOMAN_BIND_ADDRESS=:: DRAGOMAN_METRICS_BIND_ADDRESS=:8080
EXPOSE 8443 8080
ENTRYPOINT ["/usr/local/bin/dragoman"]
CMD ["serve"]
