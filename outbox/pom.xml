<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>outbox</artifactId>
  <description>Outbox rows, their leases, the lanes that publish them and the message format</description>

  <dependencies>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>platform</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
