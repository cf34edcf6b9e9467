# From the repository's root: docker build -f docker/Dockerfile -t weir:0.3.0 .
# Add --target browser for an image that can render pages.
# Each base names its distribution's release, so that it gets patches but no other tools.
FROM maven:3.9-eclipse-temurin-17-noble AS build
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dmaven.test.skip=true -DskipTarball -Plicences package

# The native libraries for RocksDB, TLS and epoll are tested on glibc, so this is not Alpine.
FROM eclipse-temurin:25-jre-noble AS weir
RUN mkdir -p /var/lib/weir && chown 10001:10001 /var/lib/weir
COPY --from=build /build/target/lib /opt/weir/lib
COPY --from=build /build/target/weir.jar /opt/weir/weir.jar
COPY --from=build /build/target/THIRD-PARTY.txt /opt/weir/THIRD-PARTY.txt
COPY --from=build /build/src/launcher /opt/weir/launcher
COPY --from=build /build/weir /opt/weir/bin/weir
RUN ln -s /opt/weir/bin/weir /usr/local/bin/weir

# The image carries the class-data archive, which makes starts quicker.
ENV XDG_CACHE_HOME=/opt/weir/cache
RUN WEIR_CDS=wait weir demo

# The other half of the memory is for RocksDB, network buffers and the JVM itself.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50"
ENV WEIR_DATA=/var/lib/weir/data
ENV WEIR_HTTP_HOST=0.0.0.0
ENV WEIR_HTTP_PORT=8080

# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /var/lib/weir
VOLUME /var/lib/weir
EXPOSE 8080
ENTRYPOINT ["/opt/weir/bin/weir"]
CMD ["serve"]

# On Debian, because Ubuntu has Chromium only as a snap. tini reaps a killed browser's processes.
FROM debian:bookworm-slim AS browser
RUN apt-get update \
 && apt-get install -y --no-install-recommends chromium-headless-shell fonts-liberation tini \
 && rm -rf /var/lib/apt/lists/* \
 && mkdir -p /var/lib/weir && chown 10001:10001 /var/lib/weir \
 && ln -s /opt/weir/bin/weir /usr/local/bin/weir
COPY --from=weir /opt/java/openjdk /opt/java/openjdk
COPY --from=weir /opt/weir /opt/weir
ENV JAVA_HOME=/opt/java/openjdk
ENV LANG=C.UTF-8
ENV JAVA_OPTS="-XX:MaxRAMPercentage=25"
ENV XDG_CACHE_HOME=/opt/weir/cache
ENV WEIR_DATA=/var/lib/weir/data
ENV WEIR_HTTP_HOST=0.0.0.0
ENV WEIR_HTTP_PORT=8080
USER 10001:10001
WORKDIR /var/lib/weir
VOLUME /var/lib/weir
EXPOSE 8080
ENTRYPOINT ["tini", "--", "/opt/weir/bin/weir"]
CMD ["serve"]

# The last stage is the default.
FROM weir
