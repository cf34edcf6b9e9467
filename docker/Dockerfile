# From the repository's root: docker build -f docker/Dockerfile -t weir:0.1.0 .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dmaven.test.skip=true -DskipTarball -Plicences package

# The native libraries for RocksDB, TLS and epoll are tested on glibc, so this is not Alpine.
FROM eclipse-temurin:17-jre
RUN install -d -o 10001 -g 10001 /var/lib/weir
COPY --from=build /build/target/lib /opt/weir/lib
COPY --from=build /build/target/weir.jar /opt/weir/weir.jar
COPY --from=build /build/target/THIRD-PARTY.txt /opt/weir/THIRD-PARTY.txt
COPY --from=build /build/weir /opt/weir/bin/weir
RUN ln -s /opt/weir/bin/weir /usr/local/bin/weir

# The other half of the memory is for RocksDB, network buffers and the JVM itself.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=50 -XX:+UseG1GC"
ENV MALLOC_ARENA_MAX=2
ENV WEIR_CDS=off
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
