# The operator's image; scripts/images builds the same without Docker.
#   docker build --file operator/Dockerfile --tag faultline/operator:0.1.0 .
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet --projects operator --also-make -Dmaven.test.skip=true package

FROM eclipse-temurin:25-jre
COPY --from=build /src/operator/target/quarkus-app /opt/faultline/operator
COPY operator/bin /opt/faultline/bin
USER 1000:1000
WORKDIR /tmp
ENTRYPOINT ["/opt/faultline/bin/operator"]
