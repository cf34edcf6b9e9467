package dev.weir.cluster;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A deployment with one instance in this JVM and a site, which the tests of a class share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Service {
  final Site site = new Site(4);
  final Deployment weir = new Deployment();
  Instance instance;

  /** Runs before the instance has made any topic. */
  void prepare() {}

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    prepare();
    instance = new Instance(weir, folder);
  }

  @AfterAll
  void stop() {
    try (weir;
        site) {
      instance.close();
    }
  }
}
