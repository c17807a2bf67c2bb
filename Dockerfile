FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# Postgres is for running without DATABASE_URL. The image makes no cluster of its own.
# hadolint ignore=DL3008
RUN mkdir /etc/postgresql-common \
    && echo "create_main_cluster = false" > /etc/postgresql-common/createcluster.conf \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        -o Dpkg::Options::=--force-confold ca-certificates curl postgresql-15 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/layterm layterm
COPY --from=build /src/target/release/layterm /usr/local/bin/layterm
USER 10001
ENV LAYTERM_LISTEN=0.0.0.0:8080 \
    LAYTERM_DATA_DIR=/var/lib/layterm/data \
    LAYTERM_CACHE_DIR=/var/lib/layterm/cache
VOLUME /var/lib/layterm
EXPOSE 8080
# A worker has no port, and is healthy for as long as it runs.
HEALTHCHECK CMD ["sh", "-c", "grep -qzx worker /proc/1/cmdline || curl --fail --silent http://127.0.0.1:${LAYTERM_LISTEN##*:}/readyz"]
ENTRYPOINT ["layterm"]
CMD ["serve"]
