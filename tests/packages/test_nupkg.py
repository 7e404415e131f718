import re
import shutil
import zipfile
from pathlib import Path

import pytest
from outside import BUILD, EXAMPLES, VERSION, assert_main_job, assert_stands_alone, hidden, package

NAME = f"Albedo.Sdk.{VERSION}.nupkg"
PROJECT = f"""
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType> <TargetFramework>net8.0</TargetFramework> <UseAppHost>false</UseAppHost>
    <ImplicitUsings>enable</ImplicitUsings> <Nullable>enable</Nullable> <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup> <PackageReference Include="Albedo.Sdk" Version="{VERSION}" /> </ItemGroup>
</Project>
"""


def dotnet(*words):
    program = re.search(r"^DOTNET:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
    settings = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_NOLOGO": "1",
        "NUGET_PACKAGES": str(Path("cache").resolve()),
    }
    return hidden(program, *words, env=settings)


def test_it_stands_alone_and_serves_both_frameworks():
    zipfile.ZipFile(package(NAME)).extractall("unpacked")
    assert_stands_alone(Path("unpacked"))
    for framework in ["netstandard2.1", "net8.0"]:
        assert Path(f"unpacked/lib/{framework}/Albedo.dll").exists()
        assert 'name="T:Albedo.Head"' in Path(f"unpacked/lib/{framework}/Albedo.xml").read_text()


@pytest.mark.parametrize("runtime", [[], ["--runtime", "linux-x64", "--no-self-contained"]], ids=["portable", "linux"])
def test_a_published_program_does_the_main_job(runtime):
    Path("feed").mkdir()
    shutil.copy(package(NAME), "feed")
    shutil.copytree(EXAMPLES / "csharp", "app", ignore=shutil.ignore_patterns("*.csproj", "bin", "obj"))
    Path("app/Trays.csproj").write_text(PROJECT)
    dotnet("publish", "app", "--disable-build-servers", "--source", Path("feed").resolve(), "--output", "out", *runtime)
    shutil.rmtree("cache")
    assert_main_job(dotnet("out/Trays.dll"))
    (library,) = Path("out").rglob("libalbedo-*.so.0")
    assert (library.parent / "albedo/genicam.so").exists()
