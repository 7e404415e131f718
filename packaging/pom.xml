<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>albedo</groupId>
  <artifactId>albedo-sdk</artifactId>
  <version>@VERSION@</version>
  <name>Albedo</name>
  <description>Calibrates, measures and classifies with multispectral heads and FT-NIR spectrometers. For Linux on x86-64.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
      <comments>The terms of the bundled libraries are in the jar, under META-INF/third-party.</comments>
    </license>
  </licenses>
  <properties>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>
</project>
