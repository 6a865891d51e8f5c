// What `mesh`, `anim` and `pack` share.
#pragma once

#include "cli/command.h"
#include "lib/measure/mesh_check.h"
#include "lib/pack/settings/tables.h"
#include "lib/reduce/reduce.h"

namespace packer {

// Where a run's result goes, and how many threads make it.
struct Destination {
    Path output, depfile;
    unsigned jobs = 0;

    Options table();

    // Writes the file and its depfile, and starts the report with the sizes. `read` has all the files that were
    // read or looked for. The images that are stored `apart` are written too.
    void write(const Bytes& bytes, const std::vector<Path>& read, Profile profile, Report& report,
               const std::vector<OutputFile>& apart = {}) const;
};

// For `mesh` and `anim`, which store no geometry cache: throws a UsageError that names `pack` if given an option of
// one.
void refuse_cache_options(const Invocation& invocation);

// Adds the bits for each of `count` things to the first line of the report, and to its JSON.
void report_rate(Report& report, double count, const std::string& unit, const std::string& key);

// Starts the report's second line. `unit` is in metres.
void report_error(Report& report, double asked, double reached, std::optional<double> unit);

// Adds a line on the memory and the time that loading the file takes.
void report_load(Report& report, const Bytes& bytes);

ReportJson reductions_json(const ReductionReport& reductions);

// Adds a line if --remesh has changed the number of triangles.
void report_remeshing(Report& report, const std::vector<MeshReport>& measured);

}  // namespace packer
