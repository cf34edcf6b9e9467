<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of an older Kafka broker. They cannot share a class path with Weir's own Kafka. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.weir</groupId>
  <artifactId>old-kafka</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <!-- 3.3 is the first line of releases in which KRaft is fit for production. -->
    <broker.version>3.3.2</broker.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${broker.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>1.7.36</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
