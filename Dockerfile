FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY pom.xml ./
COPY .mvn .mvn
COPY src/main src/main
RUN mvn -B -q -Dmaven.test.skip=true -Dassembly.skipAssembly package \
    && rm target/lib/libduckdb_java.so_macos* target/lib/libduckdb_java.so_windows*

FROM eclipse-temurin:17-jre
RUN groupadd --gid 10001 qanat \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/qanat --no-create-home qanat \
    && install -d -o 10001 -g 10001 /var/lib/qanat \
    && install -d /project
COPY --from=build /build/target/lib /opt/qanat/lib
COPY --from=build /build/target/qanat.jar /opt/qanat/qanat.jar
COPY bin/java.options /opt/qanat/java.options

# Java 17 reads file names in the locale's encoding. Only QANAT_HOME and /tmp are written to.
ENV LC_ALL=C.UTF-8 QANAT_HOME=/var/lib/qanat QANAT_SERVER_HOST=0.0.0.0
USER 10001:10001
WORKDIR /project
EXPOSE 8080

# A process that has run out of memory is better replaced: its runs are made again.
ENTRYPOINT ["java", "@/opt/qanat/java.options", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/qanat/qanat.jar"]
CMD ["serve"]
