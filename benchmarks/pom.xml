<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <description>The load generator and the textbook design</description>

  <properties>
    <start-class>dev.payonce.bench.Bench</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>dev-stack</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>api-service</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>payment-worker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
