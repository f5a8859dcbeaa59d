FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release -p setpiece

FROM debian:bookworm-slim
# The authorities that a PostgreSQL server's certificate is checked against.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /var/lib/setpiece
COPY --from=build /source/target/release/setpiece /usr/local/bin/setpiece
USER 10001:10001
ENV SETPIECE_DATA=/var/lib/setpiece
VOLUME /var/lib/setpiece
# The HTTP port stays on loopback, for `docker exec CONTAINER setpiece admin`.
EXPOSE 8910/udp
ENTRYPOINT ["setpiece"]
CMD ["serve"]
