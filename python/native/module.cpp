// fleetsim._native, on which the Python package is built. _native.pyi describes it.
#include <pybind11/stl.h>

#include "python/native/answer.h"
#include "python/native/stepping.h"
#include "sim/input/document/literals.h"
#include "sim/study/runner/statistics.h"

namespace fleetsim::python {
namespace {

void raise_bad_input(const std::string& message) {
  PyErr_SetObject(py::module_::import("fleetsim.errors").attr("BadInput").ptr(),
                  text_of(message).attr("rstrip")().ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const input::InputError& error) {
    raise_bad_input(error.what());
  } catch (const OverLimit& error) {
    raise_bad_input(input::render(error));
  }
}

double half_width(const std::vector<double>& samples) {
  if (samples.size() < 2) throw py::value_error("an interval needs two samples or more");
  const study::Interval interval = study::mean_interval(samples);
  return (interval.high - interval.low) / 2;
}

void bind(py::module_& module) {
  module.attr("version") = FLEETSIM_VERSION;
  py::register_local_exception_translator(translate);
  module.def("parse_seconds", [](const std::string& text) { return input::parse_seconds(text); });
  module.def("half_width", half_width);
  py::module_::import("atexit").attr("register")(py::cpp_function(&Unlocked::stop_all));
  bind_observation(module);
  py::class_<Request, std::shared_ptr<Request>>(module, "Request")
      .def(py::init<const std::vector<std::string>&, const std::map<std::string, std::string>&,
                    const std::map<std::string, py::function>&>())
      .def("take_messages", &Request::take_messages);
  py::class_<Answer>(module, "Answer")
      .def(py::init(&Answer::to))
      .def("report", &Answer::report)
      .def("columns", &Answer::columns)
      .def("part", &Answer::part)
      .def("record", &Answer::record);
  bind_stepping(module);
}

}  // namespace
}  // namespace fleetsim::python

PYBIND11_MODULE(_native, module) { fleetsim::python::bind(module); }
