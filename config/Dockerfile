# From the repository's root: docker build -f config/Dockerfile -t tempter:0.1.0 .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

FROM debian:bookworm-slim
COPY --from=build /installed/bin/tempter /usr/local/bin/tempter
USER 65532:65532
# On this address the daemon starts only with tokens, client certificates or auth.allow_anonymous.
ENV TEMPTER_LISTEN=0.0.0.0:50051
EXPOSE 50051
ENTRYPOINT ["tempter"]
CMD ["serve"]
