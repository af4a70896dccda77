# The image of replicas, netem containers and orchestrators; scripts/images builds the same without Docker.
#   docker build --file replica-image/Dockerfile --tag faultline/replica:0.1.0 .
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet --projects cli --also-make -Dmaven.test.skip=true package

FROM eclipse-temurin:25-jre
RUN apt-get update && apt-get install --yes --no-install-recommends iproute2 && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/cli/target/lib /opt/faultline/lib
RUN java -cp /opt/faultline/lib/faultline-cli-*.jar dev.faultline.cli.ClassArchive
COPY replica-image/bin /opt/faultline/bin
USER 1000:1000
WORKDIR /tmp
ENTRYPOINT []
