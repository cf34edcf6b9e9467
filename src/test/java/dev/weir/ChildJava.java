package dev.weir;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** For tests that need a JVM of their own. */
public final class ChildJava {
  private ChildJava() {}

  /** The command that runs a main class with the tests' Java and class path. */
  public static List<String> command(List<String> flags, Class<?> main) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    return command;
  }
}
