package dev.weir.app.serve;

import dev.weir.recipe.OutputSpec;
import dev.weir.recipe.Recipe;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.row.RowTopic;
import dev.weir.stage.admit.RecipeCatalog.Ready;
import dev.weir.stage.store.DamagedValueException;
import dev.weir.stage.store.StoredFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The recipes that an instance was using, in a file of its data folder. With them, a restart goes
 * on as the instance did before it, although an edit is refused or the registry is down. The file
 * is only an aid, so one that is missing or damaged counts as empty.
 *
 * @param registry where the schemas' ids are from
 * @param heldBack the names whose files were not in use
 */
record SavedRecipes(@Nullable String registry, List<Version> versions, List<String> heldBack) {
  private static final Logger LOG = LoggerFactory.getLogger(SavedRecipes.class);
  private static final StoredFormat<SavedRecipes> FORMAT = new StoredFormat<>(SavedRecipes.class);
  private static final String FILE = "recipes-in-use";

  /** A {@link Recipe}, with its queries as text. */
  record Version(
      String name,
      String version,
      String query,
      @Nullable OutputSpec output,
      Map<String, String> joined,
      @Nullable RowTopic rows) {
    static Version of(Ready ready) {
      Recipe recipe = ready.recipe();
      Map<String, String> joined = new LinkedHashMap<>();
      recipe.joined().forEach((list, file) -> joined.put(list, file.text()));
      return new Version(
          recipe.name(),
          recipe.version(),
          recipe.query().text(),
          recipe.output(),
          joined,
          ready.rows());
    }

    Ready compile() {
      Map<String, Query> files = new LinkedHashMap<>();
      joined.forEach((list, text) -> files.put(list, Query.of(text)));
      return new Ready(new Recipe(name, version, Query.of(query), output, files), rows);
    }
  }

  static SavedRecipes read(Path data) {
    try {
      return FORMAT.read(Files.readAllBytes(data.resolve(FILE)));
    } catch (IOException | DamagedValueException e) {
      return new SavedRecipes(null, List.of(), List.of());
    }
  }

  /**
   * The recipe of this name, unless its schema's id is from another registry than the present one.
   */
  @Nullable Ready find(String name, @Nullable String presentRegistry) {
    return versions.stream()
        .filter(saved -> saved.name().equals(name))
        .map(Version::compile)
        .filter(ready -> !ready.recipe().writesAvro() || Objects.equals(registry, presentRegistry))
        .findFirst()
        .orElse(null);
  }

  /** A recipe may hold a form's password, so the file is for its owner alone. */
  void write(Path data) {
    try {
      Path draft = data.resolve(FILE + ".new");
      Files.deleteIfExists(draft);
      Files.createFile(
          draft,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.write(draft, FORMAT.write(this));
      Files.move(draft, data.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      LOG.warn("The recipes in use cannot be noted in {}: {}", data, e.getMessage());
    }
  }
}
