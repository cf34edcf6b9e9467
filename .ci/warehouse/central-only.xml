<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven settings. Apicurio's POMs name another repository, and all that it needs is on Maven Central. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.2.0">
  <mirrors>
    <mirror>
      <id>no-other-repository</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:///dev/null</url>
      <blocked>true</blocked>
    </mirror>
  </mirrors>
</settings>
