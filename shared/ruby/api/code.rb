module Stringless
  # Finds and compiles Ruby files. The host keeps their bytecode between compiles.
  module Code
    ISEQ = RubyVM::InstructionSequence
    # Puppet's own files: what we have of them is loaded already.
    PUPPET = %r{\A(puppet|puppet_x|facter|hiera_puppet|semantic_puppet)(\.rb)?\z|\A(puppet|facter|semantic_puppet)/}
    FUNCTION_SCOPE = 'Puppet::Pops::Loader::RubyFunctionInstantiator'.freeze

    @required = {}

    class << self
      def cached(key)
        bytecode = Host.ask(:bytecode, key)
        return ISEQ.load_from_binary(bytecode) if bytecode

        yield.tap { |compiled| Host.ask(:keep_bytecode, key, Wire::Bytes.new(compiled.to_binary)) }
      end

      def read(path) = File.binread(path).force_encoding(Encoding::UTF_8).delete_prefix("\uFEFF")

      # Puppet evaluates a function's file inside a class, so its constants and methods are not global.
      def function_file(path)
        cached("function:#{path}") do
          source = read(path)
          frozen = source[/\A(?:\s*#.*\n)*/].match?(/^\s*#.*frozen_string_literal: *true/)
          body = source.sub(/^__END__\r?$.*/m, '')
          compiled = ISEQ.compile("class #{FUNCTION_SCOPE}\n#{body}\nend", path, path, 0, frozen_string_literal: frozen)
          yield source, compiled
          compiled
        end.eval
      end

      def require(feature)
        feature = File.path(feature)
        return false if @required[feature]

        loaded = begin
          __require(feature)
        rescue LoadError => e
          raise unless e.path == feature && !feature.start_with?('/', '.')

          require_from_module(feature, e)
        end
        @required[feature] = true
        loaded
      end

      def load_library(name)
        path = Host.ask(:find_library, "#{name}.rb")
        __require(path) if path
        !path.nil?
      end

      private

      def require_from_module(feature, error)
        return true if load_library(feature.delete_suffix('.rb'))
        return false if PUPPET.match?(feature)
        raise error if feature.start_with?('puppet_x/') || optional?

        Host.refuse("loading the library '#{feature}', which is not in Ruby's standard library or in any module,")
      end

      # The standard library tries for extensions that it can do without, and a resource type's attributes do not
      # depend on gems. Anywhere else, a rescued LoadError could change the catalog of a site that has the gem.
      def optional?
        Puppet::Type.recording || caller_locations.find { |location| location.path != __FILE__ }.path.start_with?(ROOT)
      end
    end
  end
end

module Kernel
  alias __require require

  def require(feature) = Stringless::Code.require(feature)
  def gem(*) = true
  private :require, :gem

  def self.require(feature) = Stringless::Code.require(feature)
end

# Ruby asks this for each file that it loads.
RubyVM::InstructionSequence.define_singleton_method(:load_iseq) do |path|
  Stringless::Code.cached("file:#{path}") { compile(Stringless::Code.read(path), path, path) }
end
