<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mooring</groupId>
    <artifactId>catalog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>interop</artifactId>
  <name>Mooring interoperation tests</name>
  <description>Shares tables between Mooring and Iceberg's own catalogs. Not published.</description>

  <properties>
    <mooring.unpublished>true</mooring.unpublished>
    <mooring.allowHadoop>true</mooring.allowHadoop>
    <rck.version>1.11.0</rck.version>
  </properties>

  <dependencies>
    <!-- For its class path: every backend, every stock catalog and the test servers. -->
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>bench</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-server</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Iceberg's REST compatibility kit. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-open-api</artifactId>
      <version>${rck.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-open-api</artifactId>
      <version>${rck.version}</version>
      <classifier>test-fixtures</classifier>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
