import shutil
import zipfile
from pathlib import Path

from outside import EXAMPLES, VERSION, assert_main_job, assert_stands_alone, hidden, package

NAME = f"albedo-sdk-{VERSION}"
POM = f"""
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>lab</groupId> <artifactId>trays</artifactId> <version>1</version>
  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>albedo</groupId> <artifactId>albedo-sdk</artifactId> <version>{VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""


def test_it_stands_alone_and_comes_with_its_sources_and_javadoc():
    zipfile.ZipFile(package(f"{NAME}.jar")).extractall("unpacked")
    assert_stands_alone(Path("unpacked"))
    assert "albedo/Head.java" in zipfile.ZipFile(package(f"{NAME}-sources.jar")).namelist()
    assert "albedo/albedo/Head.html" in zipfile.ZipFile(package(f"{NAME}-javadoc.jar")).namelist()


def test_a_maven_project_does_the_main_job():
    for ending in ["jar", "pom"]:
        shutil.copy(package(f"{NAME}.{ending}"), ".")
    maven = ["mvn", "--batch-mode", "--quiet", f"-Dmaven.repo.local={Path('repository').resolve()}"]
    hidden(*maven, "install:install-file", f"-Dfile={NAME}.jar", f"-DpomFile={NAME}.pom")
    shutil.copytree(EXAMPLES / "java", "src/main/java")
    Path("pom.xml").write_text(POM)
    hidden(*maven, "compile")
    installed = f"repository/albedo/albedo-sdk/{VERSION}/{NAME}.jar"
    assert_main_job(hidden("java", "-cp", f"target/classes:{installed}", "ClassifyTrays"))


def test_it_works_as_a_module_and_leaves_no_files():
    shutil.copy(package(f"{NAME}.jar"), ".")
    shutil.copy(EXAMPLES / "java/ClassifyTrays.java", ".")
    Path("temporary").mkdir()
    options = ["-Djava.io.tmpdir=temporary", "--module-path", f"{NAME}.jar", "--add-modules", "albedo"]
    assert_main_job(hidden("java", *options, "ClassifyTrays.java"))
    assert not list(Path("temporary").iterdir())
