package dev.weir.app;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.ClassesShould;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.output.terminal.Terminal;
import org.junit.jupiter.api.Test;

/** Keeps the command line thin, and the rest of Weir fit to be called by another program. */
class AppLayerTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.weir");

  private static ClassesShould noneBelowTheCommandLine() {
    return noClasses().that().resideOutsideOfPackage("dev.weir.cli..").should();
  }

  @Test
  void onlyTheCommandLineKnowsPicocli() {
    noneBelowTheCommandLine().dependOnClassesThat().resideInAPackage("picocli..").check(CODE);
  }

  @Test
  void onlyTheCommandLineEndsTheProcess() {
    noneBelowTheCommandLine().callMethod(System.class, "exit", int.class).check(CODE);
    noneBelowTheCommandLine().callMethod(Runtime.class, "exit", int.class).check(CODE);
    noneBelowTheCommandLine().callMethod(Runtime.class, "halt", int.class).check(CODE);
  }

  @Test
  void onlyTheCommandLineUsesTheProcessStreams() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weir.cli..")
        .and()
        .doNotBelongToAnyOf(Terminal.class)
        .should()
        .accessFieldWhere(
            describe(
                "is a stream of the process",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            ".*\\.(System\\.(in|out|err)|FileDescriptor\\.(in|out|err)|Terminal\\.STDERR)")))
        .check(CODE);
  }

  @Test
  void theCommandLineTakesOnlyValuesFromTheEngine() {
    noClasses()
        .that()
        .resideInAPackage("dev.weir.cli..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.weir.kafka..", "dev.weir.page..", "dev.weir.stage..")
                .and(describe("are more than values", type -> !isValue(type))))
        .check(CODE);
  }

  /** A {@link Cluster} is a record too, but one that makes clients. */
  private static boolean isValue(JavaClass type) {
    return (type.isRecord() && !type.isEquivalentTo(Cluster.class))
        || type.isEnum()
        || type.isAssignableTo(Exception.class);
  }
}
