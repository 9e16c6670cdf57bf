<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mooring</groupId>
    <artifactId>catalog-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>catalog-cli</artifactId>
  <name>Mooring command</name>
  <description>Looks into, mends, maintains, moves and serves a catalog from a terminal.</description>

  <properties>
    <mooring.module>dev.mooring.cli</mooring.module>
    <mooring.allowHadoop>true</mooring.allowHadoop>
    <mooring.testJvm>-Xmx1g -Dslf4j.provider=org.slf4j.jul.JULServiceProvider</mooring.testJvm>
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
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>

    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-aws</artifactId>
      <scope>runtime</scope>
    </dependency>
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
      <artifactId>catalog-nessie</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-rest</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>catalog-s3</artifactId>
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
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>

    <dependency>
      <groupId>dev.mooring</groupId>
      <artifactId>test-servers</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>src/archive/assembly.xml</descriptor>
              </descriptors>
              <finalName>mooring-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
