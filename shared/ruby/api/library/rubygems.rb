# There are no gems, but modules use RubyGems to compare versions.
module Gem
  class LoadError < ::LoadError; end

  def self.win_platform? = false
  def self.ruby_version = Version.new(RUBY_VERSION)
end

require 'rubygems/deprecate'
require 'rubygems/version'
require 'rubygems/requirement'
Gem.autoload(:Dependency, 'rubygems/dependency')
