#include "jit/backend/code_generator.h"

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>

#include <mutex>
#include <span>

#include "rt/base/check.h"

// See llvm_constructors.ld.
extern "C" {
using Constructor = void (*)();
[[gnu::visibility("hidden")]] extern const Constructor clause_llvm_constructors_begin[];
[[gnu::visibility("hidden")]] extern const Constructor clause_llvm_constructors_end[];
}

namespace clause::backend {
namespace {

// A context keeps every constant that it has seen, so it is replaced now and then.
constexpr int kModulesPerSession = 500;
// What the runtime itself is built for.
constexpr const char* kPortableProcessor = "x86-64-v2";

std::unique_ptr<llvm::TargetMachine> make_target(Style style) {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const Constructor construct :
         std::span(clause_llvm_constructors_begin, clause_llvm_constructors_end))
      construct();
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    // All exits end alike, and comparing each with each takes time in the square of their number.
    llvm::cl::getRegisteredOptions().lookup("enable-tail-merge")->addOccurrence(0, "", "false");
  });
  llvm::orc::JITTargetMachineBuilder builder =
      style == Style::kOptimisedForHost
          ? llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost())
          : llvm::orc::JITTargetMachineBuilder(llvm::Triple(llvm::sys::getProcessTriple()))
                .setCPU(kPortableProcessor);
  builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  builder.setCodeGenOptLevel(style == Style::kBaseline ? llvm::CodeGenOptLevel::None
                                                       : llvm::CodeGenOptLevel::Default);
  // Erlang rounds after every operation on floats.
  builder.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  // Every outside address stays a word in a table, which is all that moving the code has to change.
  builder.getOptions().MCOptions.X86RelaxRelocations = false;
  return llvm::cantFail(builder.createTargetMachine());
}

}  // namespace

// Clause's own passes have done what needs knowledge of Erlang. This is a short list for the rest.
struct CodeGenerator::Optimiser {
  explicit Optimiser(llvm::TargetMachine& target) : builder(&target) {
    builder.registerModuleAnalyses(module_analyses);
    builder.registerFunctionAnalyses(analyses);
    analyses.registerPass([this] { return llvm::ModuleAnalysisManagerFunctionProxy(module_analyses); });
    passes.addPass(llvm::PromotePass());
    passes.addPass(llvm::SimplifyCFGPass());
    passes.addPass(llvm::EarlyCSEPass());
    passes.addPass(llvm::InstCombinePass());
    passes.addPass(llvm::JumpThreadingPass());
    passes.addPass(llvm::SimplifyCFGPass());
  }

  llvm::PassBuilder builder;
  llvm::FunctionAnalysisManager analyses;
  llvm::ModuleAnalysisManager module_analyses;
  llvm::FunctionPassManager passes;
};

// Setting up the code generator's passes costs more than running them on a small function.
struct CodeGenerator::Session {
  explicit Session(llvm::TargetMachine& target) {
    check(!target.addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile),
          "LLVM can emit objects");
  }

  llvm::LLVMContext context;
  llvm::SmallVector<char, 0> object;
  llvm::raw_svector_ostream stream{object};
  llvm::legacy::PassManager passes;
  int module_count = 0;
};

CodeGenerator::CodeGenerator(Style style) : target_(make_target(style)) {}
CodeGenerator::~CodeGenerator() = default;

std::unique_ptr<llvm::Module> CodeGenerator::new_module() {
  if (session_ == nullptr || ++session_->module_count == kModulesPerSession)
    session_ = std::make_unique<Session>(*target_);
  auto module = std::make_unique<llvm::Module>("", session_->context);
  module->setTargetTriple(target_->getTargetTriple());
  module->setDataLayout(target_->createDataLayout());
  return module;
}

void CodeGenerator::optimise(llvm::Module& module) {
  if (optimiser_ == nullptr) optimiser_ = std::make_unique<Optimiser>(*target_);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) optimiser_->passes.run(function, optimiser_->analyses);
  }
  optimiser_->analyses.clear();
}

std::unique_ptr<llvm::MemoryBuffer> CodeGenerator::object_file(llvm::Module& module) {
  session_->object.clear();
  session_->passes.run(module);
  return llvm::MemoryBuffer::getMemBufferCopy(session_->stream.str());
}

std::string CodeGenerator::assembly(const llvm::Module& module) {
  llvm::SmallVector<char, 0> text;
  llvm::raw_svector_ostream stream(text);
  llvm::legacy::PassManager passes;
  check(!target_->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile),
        "LLVM can emit assembly");
  passes.run(*llvm::CloneModule(module));
  return stream.str().str();
}

}  // namespace clause::backend
