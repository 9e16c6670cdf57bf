<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mooring</groupId>
    <artifactId>catalog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>examples</artifactId>
  <name>Mooring examples</name>
  <description>Short programs to run with scripts/example, and to copy. Not published.</description>

  <properties>
    <mooring.unpublished>true</mooring.unpublished>
    <mooring.allowHadoop>true</mooring.allowHadoop>
    <kafka.version>4.3.2</kafka.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-ingest</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-server</artifactId>
    </dependency>

    <!-- The Kafka example's client, and the broker that it starts. -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-server</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
    </dependency>

    <!-- Every backend and driver, so that any catalog file works. You need only your own. -->
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-glue</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-hms</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-rest</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-aws</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-nessie</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-s3</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-tck</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>test-servers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-jdbc</artifactId>
      <version>483</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
