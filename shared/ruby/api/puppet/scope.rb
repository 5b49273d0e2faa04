module Puppet
  module Parser
    class Scope < Stringless::Remote
      include Util::Errors
      include Util::Logging

      ALWAYS_DEFINED = %w[module_name caller_module_name].freeze
      # These see only their arguments, so what else is shared need not be brought up to date for them.
      PURE_FUNCTIONS = Set.new(%w[
        abs capitalize chomp digest downcase empty fqdn_rand join keys length lstrip match md5 regsubst rstrip scanf
        sha1 sha256 shellquote size split sprintf strftime strip upcase versioncmp
      ]).freeze

      def self.top = @top ||= Stringless::Host.ask(:top_scope)

      def lookupvar(name, _options = nil)
        raise ParseError, "Scope variable name #{name.inspect} is a #{name.class}, not a string" unless String === name

        found = Stringless::Host.ask(:variable, self, name)
        found.empty? ? variable_not_found(name) : Stringless::Host.watch(found.first)
      end
      alias [] lookupvar

      def include?(name) = !Stringless::Host.ask(:variable, self, name).first.nil?

      def exist?(name)
        ALWAYS_DEFINED.include?(name.delete_prefix('::')) || !Stringless::Host.ask(:variable, self, name).empty?
      end

      def to_hash(*) = Stringless::Host.ask(:variables, self)

      def setvar(name, value, _options = nil)
        Stringless::Host.call(:assign, self, name, value)
        value
      end
      alias []= setvar

      def call_function(name, arguments, &block)
        way = !block && PURE_FUNCTIONS.include?(name.to_s) ? :ask : :call
        callable = Pops::Evaluator::PuppetProc.unwrap(block)
        Stringless::Host.public_send(way, :call_function, self, name.to_s, callable, *arguments)
      end

      def compiler = Compiler.current
      def catalog = compiler.catalog
      def environment = compiler.environment
      def findresource(type, title = nil) = catalog.resource(type, title)
      def resource = Resource.at(Stringless::Host.ask(:scope_resource, self))
      def find_global_scope = Stringless::Host.ask(:global_scope, self)
      def newscope(_options = nil) = Stringless::Host.ask(:new_scope, self)
      def parent = Stringless::Host.ask(:parent_scope, self)
      def is_topscope? = equal?(Scope.top)
      def is_classscope? = resource.class?
      def is_nodescope? = resource.type == 'Node'
      def parent_module_name = parent&.source&.module_name
      def undef_as(replacement, value) = value.nil? || value == :undef ? replacement : value
      def to_s = "Scope(#{resource})"
      alias inspect to_s

      def lookupdefaults(type)
        Stringless::Host.ask(:resource_defaults, self, type.to_s).to_h do |name, value|
          [name.to_sym, Resource::Param.new(name.to_sym, value)]
        end
      end

      def source = Puppet::Resource::Type.from(Stringless::Host.ask(:scope_source, self))
      def find_hostclass(name) = environment.known_resource_types.find_hostclass(name)
      def find_definition(name) = environment.known_resource_types.find_definition(name)
      def class_scope(klass) = Stringless::Host.ask(:class_scope, klass.respond_to?(:name) ? klass.name : klass)

      def variable_not_found(name, reason = nil)
        return if ALWAYS_DEFINED.include?(name) || name.match?(/\A\d+\z/)

        throw :undefined_variable, reason
      rescue UncaughtThrowError
        message = Stringless::Host.ask(:describe_unknown_variable, self, name)
        raise ArgumentError, message, cause: nil if Puppet[:strict] == :error

        warn_once('undefined_variables', name, message) if Puppet[:strict] == :warning
      end

      private

      def method_missing(method, *arguments)
        name = method[/\Afunction_(.+)/, 1]
        name && Functions.function(name) ? send(method, *arguments) : super
      end
    end
  end
end
