<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>system-tests</artifactId>
  <description>Black-box scenarios, the chaos run and the auditor</description>

  <properties>
    <start-class>dev.payonce.chaos.Chaos</start-class>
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
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>outbox-relay</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Named here, or Maven would take it from api-service, without the libraries that the worker needs. -->
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>gateway-stripe</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>payment-worker</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>gateway-simulator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers</artifactId>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry.proto</groupId>
      <artifactId>opentelemetry-proto</artifactId>
      <version>1.12.0-alpha</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>3.0.9</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <version>1.66.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A program's jar names copies of its libraries, and Flyway refuses to find a migration twice. -->
          <classpathDependencyExcludes>
            <exclude>dev.payonce:schema</exclude>
            <exclude>dev.payonce:dev-stack</exclude>
            <exclude>dev.payonce:api-service</exclude>
            <exclude>dev.payonce:outbox-relay</exclude>
            <exclude>dev.payonce:payment-worker</exclude>
            <exclude>dev.payonce:gateway-simulator</exclude>
          </classpathDependencyExcludes>
          <additionalClasspathElements>
            <element>${project.basedir}/../schema/target/classes</element>
            <element>${project.basedir}/../dev-stack/target/classes</element>
            <element>${project.basedir}/../api-service/target/classes</element>
            <element>${project.basedir}/../outbox-relay/target/classes</element>
            <element>${project.basedir}/../payment-worker/target/classes</element>
            <element>${project.basedir}/../gateway-simulator/target/classes</element>
          </additionalClasspathElements>
          <!-- All the stacks share this JVM. With more carriers than cores, a busy one cannot starve the others. -->
          <argLine>-Xms1g -Xmx3g -XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -XX:MetaspaceSize=400m -Djdk.virtualThreadScheduler.parallelism=8 --sun-misc-unsafe-memory-access=allow</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
