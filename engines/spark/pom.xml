<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mooring</groupId>
    <artifactId>catalog-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>engine-spark</artifactId>
  <name>Mooring in Spark</name>
  <description>An example and tests, on the jars that a Spark user has. Not published.</description>

  <properties>
    <mooring.unpublished>true</mooring.unpublished>
    <mooring.allowHadoop>true</mooring.allowHadoop>
    <mooring.testJvm>-Xmx2g @${project.basedir}/jvm.options</mooring.testJvm>
    <spark.version>4.1.4</spark.version>
    <!-- Spark's own. -->
    <jackson.version>2.20.0</jackson.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>test</scope>
    </dependency>

    <!-- What docs/engines.md tells users to add. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <version>${iceberg.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-runtime</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-aws-bundle</artifactId>
      <version>${iceberg.version}</version>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>test-servers</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only so that it is built first: it runs in a JVM of its own, on the unshaded Iceberg. -->
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-server</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
