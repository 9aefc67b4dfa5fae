<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.payonce</groupId>
    <artifactId>payonce</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>benchmarks</artifactId>
  <description>The load generator and the rival designs</description>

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
    <!-- Named here, or Maven would take it from api-service, without the libraries that the worker needs. -->
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>gateway-stripe</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>payment-worker</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- For the rig's classes. Its libraries stay out, because the rivals run on this module's class path. -->
    <dependency>
      <groupId>dev.payonce</groupId>
      <artifactId>system-tests</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For the rig's Receiver. -->
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>io.namastack</groupId>
      <artifactId>namastack-outbox-starter-jdbc</artifactId>
      <version>1.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.modulith</groupId>
      <artifactId>spring-modulith-starter-jdbc</artifactId>
      <version>2.1.1</version>
    </dependency>
    <dependency>
      <groupId>com.github.kagkarlsson</groupId>
      <artifactId>db-scheduler</artifactId>
      <version>16.12.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <!-- Alone in a jar, so that it can be added to a service's boot class path. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>delay</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>delay</classifier>
              <archive>
                <manifest>
                  <addClasspath>false</addClasspath>
                </manifest>
              </archive>
              <includes>
                <include>**/DistantSockets*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
