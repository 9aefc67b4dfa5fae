<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>payment-core</artifactId>
  <description>Money, statuses, the transition table, and the stores that hold the SQL</description>

  <dependencies>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>outbox</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
