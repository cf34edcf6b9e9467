package dev.weir.step;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** The steps that an instance has, by name. Thread-safe. */
public final class Steps {
  public static final Steps NONE = new Steps(List.of());

  private final Map<String, Step> byName = new TreeMap<>();

  public Steps(Iterable<Step> steps) {
    for (Step step : steps) {
      if (byName.put(step.name(), step) != null) {
        throw new IllegalArgumentException("two steps are named '" + step.name() + "'");
      }
    }
  }

  /**
   * Loads the steps of all jars in a folder, which stay open for the life of the process.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Steps load(Path folder) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files) {
        jars.add(jar.toUri().toURL());
      }
      jars.sort(Comparator.comparing(URL::toString));
      ClassLoader loader =
          new URLClassLoader(jars.toArray(URL[]::new), Step.class.getClassLoader());
      return new Steps(ServiceLoader.load(Step.class, loader));
    } catch (IOException e) {
      throw new IllegalArgumentException(folder + " is not a folder that can be read", e);
    } catch (ServiceConfigurationError | LinkageError e) {
      String cause = e.getCause() == null ? "" : ": " + e.getCause();
      throw new IllegalArgumentException("a step cannot be loaded: " + e.getMessage() + cause, e);
    }
  }

  public List<String> names() {
    return List.copyOf(byName.keySet());
  }

  /** Throws a {@link Fault} if one of the names is unknown. */
  public void check(List<String> names, String place) {
    for (String name : names) {
      if (!byName.containsKey(name)) {
        throw Fault.invalid(place, unknown(name));
      }
    }
  }

  /** Runs the named steps in order, on this thread. Throws a {@code step_error} {@link Fault}. */
  public JsonNode apply(List<String> names, String id, JsonNode first) {
    JsonNode value = first;
    for (String name : names) {
      Step step = byName.get(name);
      if (step == null) {
        throw new Fault(Reason.STEP_ERROR, unknown(name));
      }
      // Libraries such as JDBC drivers look for their classes through the thread.
      Thread.currentThread().setContextClassLoader(step.getClass().getClassLoader());
      try {
        JsonNode next = Objects.requireNonNullElse(step.apply(id, value), NullNode.getInstance());
        // Read back, so that a value which JSON cannot hold is this step's fault.
        value = Json.read(Json.bytes(next));
      } catch (Throwable e) {
        throw new Fault(
            Reason.STEP_ERROR, "step " + name + " threw " + UserObject.shorten(e.toString()));
      }
    }
    return value;
  }

  private String unknown(String name) {
    return "no step is named '"
        + UserObject.shorten(name)
        + "'; "
        + (byName.isEmpty()
            ? "put its jar in the folder that " + Flag.PLUGINS + " names"
            : UserObject.remedy(name, List.copyOf(byName.keySet())));
  }
}
