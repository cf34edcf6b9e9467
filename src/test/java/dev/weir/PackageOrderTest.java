package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PackageOrderTest {
  /** The layers from the top. A package imports only from those after it. */
  private static final List<String> ORDER =
      List.of(
          "cli",
          "web",
          "app",
          "output",
          "input",
          "kafka",
          "page",
          "stage",
          "learn",
          "recipe",
          "fetch",
          "document",
          "limit",
          "step",
          "event",
          "url");

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.weir");

  @Test
  void importsRunDownTheList() {
    assertThat(CODE.getPackage("dev.weir").getSubpackages())
        .extracting(JavaPackage::getRelativeName)
        .containsExactlyInAnyOrderElementsOf(ORDER);
    for (int i = 1; i < ORDER.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage("dev.weir." + ORDER.get(i) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(ORDER.subList(0, i)))
          .check(CODE);
    }
  }

  @Test
  void subPackagesHaveNoCycles() {
    slices().matching("dev.weir.(**)").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void noPackageHasMoreThanTwentyFiles() {
    Map<String, Long> files =
        CODE.stream()
            .filter(JavaClass::isTopLevelClass)
            .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));

    assertThat(files)
        .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(20));
  }

  @Test
  void kafkaStaysAboveTheLogic() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(List.of("app", "kafka")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka..", "kafka..")
        .check(CODE);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            CODE.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheHtmlReaderKnowsTheDirectParser() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weir.document.html")
        .and()
        .haveNameNotMatching(".*\\.HtmlReader")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.weir\\.document\\.html\\..*")
        .check(CODE);
  }

  private static String[] packages(List<String> names) {
    return names.stream().map(name -> "dev.weir." + name + "..").toArray(String[]::new);
  }
}
