<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the Selenium Grid that the tests start. scripts/setup.sh copies its jars to .jars/grid. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.tapsight</groupId>
  <artifactId>lab-grid</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-grid</artifactId>
      <version>4.35.0</version>
    </dependency>
  </dependencies>
</project>
